// For Squad's own packages. Nothing here is promised to stay.
export { type CheckoutState, listIncluded, readCheckout } from "./checkout.ts";
export { commitFiles } from "./commit-files.ts";
export { commitsBeyond, independentCommits, mergeBase, readDiff } from "./commits.ts";
export { deleteMerged } from "./delete-merged.ts";
export { formerNames, listCommits, readCommits } from "./history.ts";
export { currentBranch, listBranchRefs, readBranchTips, readRemotes } from "./refs.ts";
export { GitRemote, type RefUpdate } from "./remote.ts";
export {
  folderAt,
  formerFolders,
  knownPrefixes,
  otherNames,
  pointAtFormer,
  projectFolder,
  readPointer,
  startAfresh,
} from "./renamed-projects.ts";
export { type Difference, linkedGitFolder, ReusedWorktree, type Survey } from "./reused-worktree.ts";
export { readSettings } from "./settings.ts";
export { openSigner, type Signer } from "./signer.ts";
export { listStashes } from "./stashes.ts";
export { readUncommittedDiff } from "./uncommitted-diff.ts";
export { gitVersionProblem, isGitMissing } from "./version.ts";
