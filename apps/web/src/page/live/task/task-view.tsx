import { type TaskProgress, taskOf, whyUnmerged } from "@squad/run";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type Address, hrefTo, hrefWith } from "../../address.ts";
import { Title } from "../../parts/title.tsx";
import { StateTag, toneOf } from "../../runs/states.tsx";
import { cost, count, some, tokens } from "../../words.ts";
import { useLoaded } from "../api.ts";
import { Loading } from "../loading.tsx";
import { MessageForm } from "../message-form.tsx";
import { ActionButton } from "../notices.tsx";
import { presentAction } from "../runs/activity.tsx";
import { WayOn } from "../runs/run-head.tsx";
import { NoRun } from "../runs/runs-view.tsx";
import { type ShownRun, shownRun } from "../runs/shown-run.ts";
import { steer } from "../steer.ts";
import { useDraft } from "../use-draft.ts";
import type { Runs } from "../use-runs.ts";
import { Changes } from "./changes.tsx";
import { type Comment, reviewMessage } from "./comments.ts";
import { History, SetbackText } from "./history.tsx";
import { Output } from "./output.tsx";

const TABS = ["Changes", "Output", "Prompt", "History"];
const ELSEWHERE = "Logs and prompts are kept on the machine that leads the run.";

interface Props {
  shown: ShownRun;
  task: TaskProgress;
}

export function TaskView({ runs, params }: { runs: Runs; params: Address["params"] }): VNode {
  const shown = shownRun(runs, params.run);
  if (!shown) return <NoRun runs={runs} name={params.run} />;
  const task = taskOf(shown.run, params.task ?? "");
  return (
    <section aria-label="Task">
      <a class="back" href={hrefTo("runs", { run: shown.run.name })}>
        ← {shown.run.name}
      </a>
      {task ? (
        <Task shown={shown} task={task} tab={params.tab} />
      ) : (
        <p class="card blank">This run has no such task.</p>
      )}
    </section>
  );
}

function Task({ shown, task, tab: named }: Props & { tab: string | undefined }): VNode {
  // Chosen once, so that the page does not change under the reader when the task moves on.
  const [first] = useState(task.work && !["working", "failed"].includes(task.state) ? "changes" : "output");
  const tab = TABS.some((name) => name.toLowerCase() === named) ? named : first;
  const [comments, setComments] = useDraft<Comment[]>(`comments ${shown.hrefOf(task)}`, []);
  const written = comments.filter(({ text }) => text.trim());
  const [label, where] = [shown.labels.of(task.id), { run: shown.run.name, task: task.id }];
  const used = tokens(task.usage);
  const about = [
    label,
    task.agent,
    task.attempt > 1 && `try ${task.attempt}`,
    cost(task.usage?.costUsd),
    used && `${used} tokens`,
  ];
  async function tell(text: string): Promise<string> {
    const done = await steer(
      shown,
      { type: "tell", task: task.id, text: reviewMessage(text, written) },
      `Sent to ${label}.`,
    );
    setComments([]);
    return done;
  }
  const mayBeElsewhere = "remote" in shown.run.remembered && task.attempt > 0 && !task.preparing;
  const isAsking = task.state === "asking";
  return (
    <>
      <div class="card run">
        <div class="run-line">
          <div class="grow">
            <div class="run-name">
              <h2>
                <Title text={task.title} />
              </h2>
              <StateTag state={shown.stateOf(task)} />
            </div>
            <p class="muted">{about.filter(Boolean).join(" · ")}</p>
          </div>
          <Controls shown={shown} task={task} />
        </div>
        <Standing shown={shown} task={task} />
        {!shown.isLive && task.state !== "merged" && <WayOn shown={shown} isDone={false} />}
      </div>
      <nav class="tabs" aria-label="Parts of the task">
        {TABS.map((name) => (
          <a key={name} href={hrefWith({ tab: name.toLowerCase() })} aria-current={name.toLowerCase() === tab}>
            {name}
          </a>
        ))}
      </nav>
      {tab === "changes" && (
        <Changes
          where={where}
          version={[task.work, task.steps.length]}
          isWorking={shown.stateOf(task) === "working"}
          comments={comments}
          onComments={setComments}
        />
      )}
      {tab === "output" && (
        <Output where={where} ifEmpty={mayBeElsewhere ? ELSEWHERE : "It has printed nothing yet."} />
      )}
      {tab === "prompt" && (
        <Prompt
          where={where}
          version={[task.attempt, task.preparing]}
          ifEmpty={mayBeElsewhere ? ELSEWHERE : "It has had no prompt yet."}
        />
      )}
      {tab === "history" && <History shown={shown} task={task} />}
      <div class="card composer">
        <MessageForm
          subject={shown.hrefOf(task)}
          label={isAsking ? "Your answer" : "Tell the agent what to change"}
          button={written.length > 0 ? `Send ${count(written.length, "comment")}` : isAsking ? "Answer" : "Send"}
          mayBeEmpty={written.length > 0}
          send={tell}
        />
      </div>
    </>
  );
}

function Controls({ shown, task: { id, state, isDelivered } }: Props): VNode {
  const label = shown.labels.of(id);
  const act = (type: "approve" | "retry" | "stop", done: string) => (): Promise<string> =>
    steer(shown, { type, task: id }, done);
  const awaitsApproval =
    shown.run.rules.review && (["delivered", "review"].includes(state) || (state === "failed" && isDelivered));
  return (
    <div class="actions">
      {awaitsApproval && (
        <ActionButton kind="primary" act={act("approve", `Approved ${label}.`)}>
          Approve
        </ActionButton>
      )}
      {["failed", "stopped"].includes(state) && (
        <ActionButton act={act("retry", `${label} will be tried again.`)}>Retry</ActionButton>
      )}
      {!["merged", "failed", "stopped"].includes(state) && (
        <ActionButton act={act("stop", `Stopped ${label}. Its work is kept.`)}>Stop</ActionButton>
      )}
    </div>
  );
}

/** What a person most needs to know of where the task stands. */
function Standing({ shown, task }: Props): VNode {
  const { state, question, summary, drift, notes } = task;
  const setback = state === "stopped" ? task.steps.at(-1)?.setback : task.setback;
  const waitsFor =
    state === "waiting" && (!shown.isLive || task.dependsOn.length > 0 || task.hold) && whyUnmerged(shown.run, task);
  const lead = state === "failed" ? "Why it failed" : state === "stopped" ? "Why it stopped" : "Why it was sent back";
  return (
    <>
      {state === "asking" && (
        <div class="callout" data-tone="caution">
          <strong>It asks</strong>
          <p class="reason">{question}</p>
        </div>
      )}
      {setback && (
        <div class="callout" data-tone={toneOf(state === "failed" ? state : "sent-back")}>
          <strong>{lead}</strong>
          <SetbackText setback={setback} labels={shown.labels} />
        </div>
      )}
      {shown.stateOf(task) === "working" && <p class="muted path one-line">{presentAction(task)}</p>}
      {waitsFor && <p class="muted">{shown.labels.within(waitsFor.reason)}</p>}
      {summary && task.isDelivered && <p class="reason summary">{summary}</p>}
      {drift.length > 0 && <p class="muted">Changed outside its declared files: {some(drift, 10)}</p>}
      {notes.map((note) => (
        <p key={note} class="muted">
          {note}
        </p>
      ))}
    </>
  );
}

interface PromptProps {
  where: { run: string; task: string };
  version: unknown;
  ifEmpty: string;
}

function Prompt({ where, version, ifEmpty }: PromptProps): VNode {
  return (
    <div class="card">
      <Loading loaded={useLoaded<string | null>("prompt", where, version)} doing="Reading the prompt">
        {(prompt): VNode => (prompt ? <pre class="text">{prompt}</pre> : <p class="blank">{ifEmpty}</p>)}
      </Loading>
    </div>
  );
}
