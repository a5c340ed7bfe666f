package dev.dwell.e2e.agent;

/** An application that waits for its workers as old tutorials do: until its thread group has no thread but main. */
public final class AwaitsItsThreads {
    private AwaitsItsThreads() {}

    public static void main(String[] arguments) {
        Work.obey(line -> {
            Work.start("worker", () -> Work.burnCpu(100));
            while (Thread.activeCount() > 1) {
                Work.sleep(10);
            }
        });
    }
}
