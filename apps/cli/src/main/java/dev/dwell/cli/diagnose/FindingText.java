package dev.dwell.cli.diagnose;

import dev.dwell.cli.output.Terminal;
import dev.dwell.core.diagnose.Finding;
import java.util.List;
import java.util.Locale;

/** Findings for a terminal. */
public final class FindingText {
    private FindingText() {}

    public static void print(List<Finding> findings, Terminal terminal) {
        for (int rank = 1; rank <= findings.size(); rank++) {
            Finding finding = findings.get(rank - 1);
            Object run = finding.evidence().get("run");
            terminal.line("");
            terminal.line(
                    rank + ". " + finding.code() + " ("
                            + finding.severity().name().toLowerCase(Locale.ROOT) + ")"
                            + (run == null ? "" : ", run " + run) + ": " + finding.headline(),
                    finding.severity() == Finding.Severity.HIGH ? Terminal.Style.BAD : Terminal.Style.BOLD);
            if (finding.cost() != null) {
                terminal.line("   Cost: " + finding.cost().text() + ".");
            }
            if (!finding.details().isEmpty()) {
                terminal.line("   " + finding.details());
            }
            terminal.line("   Next: " + finding.advice());
        }
    }
}
