// What page_conflicts.cpp gives to the scripts here, and what they pass to each other.

/** Its taxa are `size` in a row of `Disagreement.taxa` from `first`. */
interface AgreedNode { first: number; size: number; frequency: number | null; name: string }

interface Conflict {
  title: string;
  finding: string;
  associations: string[];
  share: number;
  node: number;
  /** Their names. The last is the base, which has `baseSize` taxa. */
  parts: string[];
  baseSize: number;
  mover: number | null;
  /** Small trees with numbers for parts, which lack the base. */
  rivals: { newick: string; frequency: number }[];
  /** Otherwise each rival is one split, whatever the other parts do. */
  areWhole: boolean;
  /** A digit for each tree. After the rivals come "none of them" and "cannot tell". */
  rivalOf: string;
}

interface Disagreement {
  /** Children before their parents. There are none if the taxa's names were not looked at. */
  nodes: AgreedNode[];
  /** Their short names, from the top of the tree. */
  taxa: string[];
  conflicts: Conflict[];
  hasClusters: boolean;
  /** The conflict that the first two axes show best. */
  opening: number;
  details: string[];
}
