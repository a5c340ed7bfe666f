package dev.dwell.host;

import java.io.IOException;

/** The limit of {@code ulimit -u}, which counts the threads of all processes of one user. */
final class UserThreads {
    private UserThreads() {}

    /** How many more the process may start; infinity without a limit, as for root. */
    static double left(KernelFiles files, String process) throws IOException {
        String user = files.word(process + "/status", "Uid:");
        String limit = files.word(process + "/limits", "Max processes");
        if (user.equals("0") || limit.equals("unlimited")) {
            return Double.POSITIVE_INFINITY;
        }
        double left = Double.parseDouble(limit);
        for (String other : files.list("/proc")) {
            String status = "/proc/" + other + "/status";
            try {
                if (Character.isDigit(other.charAt(0))
                        && files.word(status, "Uid:").equals(user)) {
                    left -= files.value(status, "Threads:");
                }
            } catch (IOException e) {
                // It has ended, or is hidden.
            }
        }
        return left;
    }
}
