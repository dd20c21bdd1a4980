// What page.cpp adds to the atlas of `converge`.

type Outcome = "passed" | "failed" | "not judged";

interface ParameterRow {
  name: string;
  outcome: Outcome;
  mean: string;
  interval: string;
  /** For each run. */
  ess: string[];
  lowEss: boolean[];
  rhat: string;
  highRhat: boolean;
  /** The place of its trace among the packed figures, which its density follows. */
  figures: number | null;
}

interface ConvergeAddition {
  criteria: { outcome: Outcome; question: string; found: string; needed: string }[];
  runs: string[];
  /** Those that have figures come first. */
  parameters: ParameterRow[];
}
