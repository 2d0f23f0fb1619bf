export { type FileEdit, markDone, restoreMarks } from "./complete.ts";
export { locateDependency } from "./plain-spec.ts";
export { readFileTasks, readFolderTasks, TASK_FILES, type TargetReading } from "./read-tasks.ts";
export { matchTaskIds } from "./short-ids.ts";
export { type ReadFile, SourceError, type SourceTask, type SourceWarning } from "./task-source.ts";
export { filesInTask } from "./task-text.ts";
