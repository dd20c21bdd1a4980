// What page.js uses of the embedded JSON.

type ScoreTable = Record<string, Cell[]>;

interface ScoredBranch {
  branch: number;
  name: string;
  concordance: number | null;
  quartets: (number | null)[];
  rivals: { name: string; concordance: number | null; trees: string[] }[];
}

interface Scores {
  kind: string;
  branches: ScoredBranch[];
}
