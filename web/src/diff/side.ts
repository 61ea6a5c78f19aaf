/** One side of a comparison: a version, the working copy, or with null nothing at all. */
export type Side = { versionId: string } | "working" | null;
