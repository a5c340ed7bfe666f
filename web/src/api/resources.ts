export interface Finding {
  code: string;
  severity: string;
  message: string;
  advice: string;
}

export interface Findings {
  findings: Finding[];
}
