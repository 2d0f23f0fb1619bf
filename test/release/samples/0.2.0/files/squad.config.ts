import { defineSquadConfig } from "@squad/config";

export default defineSquadConfig({
  "version": 1,
  "name": "larder",
  "defaultModel": "boss",
  "custom": {
    "owner": "kitchen"
  },
  "agents": {
    "dev": {
      "model": "dev",
      "role": "Builds",
      "tools": [
        "view",
        "create",
        "edit"
      ],
      "skills": [
        "testing"
      ],
      "mcpServers": []
    },
    "rev": {
      "model": "rev",
      "mcpServers": []
    }
  },
  "routing": {
    "patterns": [
      {
        "match": [
          "review",
          "look over"
        ],
        "agent": "rev"
      }
    ]
  },
  "coordinator": {
    "model": "boss",
    "maxParallel": 2,
    "responseTimeout": 90000,
    "maxSteps": 20
  },
  "hooks": {
    "reviewerLockouts": true,
    "decisionCapture": true,
    "piiScrubbing": true
  },
  "sessions": {
    "infinite": true,
    "compactionThreshold": 0.7,
    "persistMemory": false
  },
  "permissions": {
    "shell": [
      "npm test"
    ],
    "env": [
      "CI"
    ]
  },
  "log": {
    "rotate": "daily",
    "maxBytes": 1000000,
    "keep": 2
  },
  "provider": {
    "type": "openai",
    "baseUrl": "${MODEL_URL}",
    "apiKey": "${MODEL_KEY}",
    "headers": {
      "x-team": "larder"
    }
  },
  "mcpServers": {
    "pantry": {
      "command": "pantry",
      "args": [
        "--stdio"
      ],
      "env": {
        "SHELF": "top"
      },
      "tools": [
        "count"
      ]
    }
  },
  "specs": {
    "roots": [
      "specs"
    ],
    "protect": [
      "*-notes.md"
    ],
    "keepOrder": [
      "active",
      "reference"
    ],
    "archive": "attic",
    "conventions": [
      {
        "name": "jobs",
        "work": [
          "jobs"
        ],
        "bundles": [
          "jobs/*"
        ],
        "standing": [
          "jobs/rules.md"
        ],
        "reports": [
          "logs"
        ],
        "archive": "jobs/old"
      }
    ],
    "threshold": 0.9,
    "volatility": {
      "window": "14d",
      "highChanges": 6
    },
    "rules": {
      "drift": "off"
    }
  },
  "team": {
    "heartbeatTimeout": "20m",
    "setup": "true",
    "verify": "true"
  },
  "registry": {
    "project": "larder"
  }
});
