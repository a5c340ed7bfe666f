package dev.dwell.formats.threaddump;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dwell.core.Note;
import dev.dwell.core.threads.ThreadReport;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same deadlock as other tools write it, and dumps whose names or gaps used to hide one. */
public class DumpDialectsTest {
    public static final String VISUALVM = """
            Full thread dump OpenJDK 64-Bit Server VM (21.0.1 mixed mode):

            "a" - Thread t@21
               java.lang.Thread.State: BLOCKED
            \tat app.Bank.move(Bank.java:10)
            \t- waiting to lock <1b> (a app.Account) owned by "b" t@22

               Locked ownable synchronizers:
            \t- Locked <2c> (a java.util.concurrent.locks.ReentrantLock$NonfairSync)

            "b" - Thread t@22
               java.lang.Thread.State: WAITING
            \tat java.base@21.0.1/jdk.internal.misc.Unsafe.park(Native Method)
            \t- parking to wait for <2c> (a java.util.concurrent.locks.ReentrantLock$NonfairSync)
            \tat app.Bank.audit(Bank.java:20)
            \t- locked <1b> (a app.Account)

               Locked ownable synchronizers:
            \t- None
            """;
    public static final String JAVACORE = """
            0SECTION       THREADS subcomponent dump routine
            1XMCURTHDINFO  Current thread
            3XMTHREADINFO      "a" J9VMThread:0x0100, omrthread_t:0x1, java/lang/Thread:0x2, state:B, prio=5
            1XMTHDINFO     Thread Details
            3XMTHREADINFO      "a" J9VMThread:0x0100, omrthread_t:0x1, java/lang/Thread:0x2, state:B, prio=5
            3XMTHREADBLOCK     Blocked on: app/Account@0x00F1 Owned by: "b" (J9VMThread:0x0200, java/lang/Thread:0x4)
            4XESTACKTRACE                at app/Bank.move(Bank.java:10(Compiled Code))
            3XMTHREADINFO      Anonymous native thread
            4XESTACKTRACE                at no/Such.frame(Such.java:1)
            3XMTHREADINFO      "b" J9VMThread:0x0200, omrthread_t:0x3, java/lang/Thread:0x4, state:P, prio=5
            3XMTHREADBLOCK     Parked on: java/util/concurrent/locks/ReentrantLock$NonfairSync@0x00F2 Owned by: "a" (J9VMThread:0x0100, java/lang/Thread:0x2)
            4XESTACKTRACE                at app/Bank.audit(Bank.java:20)
            5XESTACKTRACE                   (entered lock: app/Account@0x00F1, entry count: 1)
            """;
    public static final String ACTUATOR = """
            {"threads": [
              {"threadName": "a", "threadId": 21, "threadState": "BLOCKED", "lockOwnerId": 22, "lockInfo": {"className": "app.Account", "identityHashCode": 27},
               "stackTrace": [{"className": "app.Bank", "methodName": "move", "fileName": "Bank.java", "lineNumber": 10}], "lockedMonitors": [], "lockedSynchronizers": []},
              {"threadName": "b", "threadId": 22, "threadState": "WAITING", "lockOwnerId": 21, "lockInfo": {"className": "a.Sync", "identityHashCode": 44},
               "stackTrace": [{"className": "app.Bank", "methodName": "audit", "fileName": null, "lineNumber": -1}], "lockedMonitors": [], "lockedSynchronizers": []}]}
            """;

    private static ThreadReport report(String text) {
        return ThreadReport.of(ThreadDumpReader.read(text.lines().toList()), name -> true);
    }

    private static String thread(String name, int id, String state, String... lines) {
        return "\"" + name + "\" #" + id + " prio=5 nid=" + id + "\n   java.lang.Thread.State: " + state + "\n\t"
                + String.join("\n\t", lines) + "\n\n";
    }

    private static String blocked(String name, int id, int wanted, int held) {
        return thread(
                name,
                id,
                "BLOCKED",
                "at app.Bank.moves money(Bank.kt:3)",
                "- waiting to lock <0x" + wanted + "> (a app.A)",
                "- locked <0x" + held + "> (a app.A)");
    }

    @ParameterizedTest(name = "{index}")
    @ValueSource(strings = {VISUALVM, JAVACORE, ACTUATOR})
    void everyDialectShowsTheDeadlock(String text) {
        ThreadReport report = report(text);

        assertThat(report.threadCount()).isEqualTo(2);
        assertThat(report.deadlocks()).containsExactly(List.of("a", "b"));
        assertThat(report.groups().get(0).stack()).containsExactly("app.Bank.move(Bank.java:10)");
        assertThat(report.notes()).isEmpty();
    }

    @Test
    void thisJvmsOwnThreadInfoShowsWhoBlocksWhom() throws InterruptedException {
        Object monitor = new Object();
        ReentrantLock lock = new ReentrantLock();
        Thread onMonitor = new Thread(
                () -> {
                    synchronized (monitor) {
                        monitor.notifyAll();
                    }
                },
                "two\nlines");
        Thread onLock = new Thread(lock::lock, "say \"hi\" Id=7");
        String text;
        lock.lock();
        try {
            synchronized (monitor) {
                onMonitor.start();
                onLock.start();
                while (onMonitor.getState() != Thread.State.BLOCKED
                        || !lock.hasQueuedThreads()
                        || onLock.getState() != Thread.State.WAITING) {
                    Thread.onSpinWait();
                }
                long[] ids = {Thread.currentThread().getId(), onMonitor.getId(), onLock.getId()};
                text = Stream.of(ManagementFactory.getThreadMXBean().getThreadInfo(ids, true, true))
                        .map(String::valueOf)
                        .collect(Collectors.joining());
            }
        } finally {
            lock.unlock();
        }
        onLock.join();

        assertThat(report(text).blockers())
                .allMatch(blocker ->
                        blocker.thread().equals(Thread.currentThread().getName()))
                .flatExtracting(ThreadReport.Blocker::waiters)
                .containsExactlyInAnyOrder("two lines", "say \"hi\" Id=7");
        assertThat(report(text).notes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"select id\nfrom t", "a\r\n\r\nb", "say \"hi\"\nthere", "a; b\" c"})
    void aNameMayHoldTheFormatsDelimiters(String name) {
        String jvmsReport = "Found one Java-level deadlock:\n\"" + name
                + "\":\n  which is held by \"b\"\n\"b\":\n  which is held by \"" + name + "\"\n";
        ThreadReport report = report(thread("bystander", 1, "RUNNABLE", "at app.A.run(A.java:1)")
                + blocked(name, 2, 1, 2)
                + blocked("b", 3, 2, 1)
                + jvmsReport);

        assertThat(report.threadCount()).isEqualTo(3);
        assertThat(report.deadlocks()).containsExactly(List.of(name.replaceAll("\r?\n", " "), "b"));
        assertThat(report.blockers().get(0).stack()).containsExactly("app.Bank.moves money(Bank.kt:3)");
    }

    @Test
    void aHeaderThatIsNotUnderstoodGivesNothingToTheThreadBefore() {
        ThreadReport report = report(thread("bystander", 1, "RUNNABLE", "at app.A.run(A.java:1)")
                + blocked("a", 2, 1, 2).replace("\"a\" #2", "Thread a")
                + blocked("b", 3, 2, 1));

        assertThat(report.deadlocks()).containsExactly(List.of("[unreadable header]", "b"));
        assertThat(report.notes())
                .singleElement()
                .extracting(Note::message)
                .asString()
                .contains("Skipped 1 line", "line 5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ReentrantReadWriteLock$NonfairSync", "StampedLock", "ReentrantLock$FairSync"})
    void aLockWhoseHolderIsNotShownIsNoted(String lock) {
        assertThat(report(thread(
                                "a",
                                1,
                                "WAITING",
                                "at app.A.run(A.java:1)",
                                "- parking to wait for  <0x1> (a java.util.concurrent.locks." + lock + ")"))
                        .notes())
                .singleElement()
                .extracting(Note::message)
                .asString()
                .contains("1 thread waits for a " + lock.replaceAll("\\$.*", ""));
    }

    @Test
    void aDeadlockInClassInitializationIsFound() {
        BiFunction<String, String, String> loading = (own, other) -> thread(
                own,
                own.charAt(0),
                "RUNNABLE",
                "at app." + own + ".<clinit>(X.java:8)",
                "- waiting on the Class initialization monitor for app." + other);

        assertThat(report(loading.apply("A", "B") + loading.apply("B", "A")).deadlocks())
                .containsExactly(List.of("A", "B"));
    }

    @Test
    void aMonitorThatIsTakenAgainAfterWaitIsFollowed() {
        String waiter =
                "#1 \"waiter\" BLOCKED\n at java.base/java.lang.Object.wait0(Native Method)\n at app.Q.take(Q.java:1)\n - locked <app.A@1>\n - locked <app.A@2>\n\n";
        String notifier =
                "#2 \"notifier\" BLOCKED\n at app.Q.put(Q.java:2)\n - locked <app.A@1>\n - waiting to lock <app.A@2>\n";

        assertThat(report(waiter + notifier).deadlocks()).containsExactly(List.of("waiter", "notifier"));
        assertThat(report(waiter).notes()).extracting(Note::code).containsExactly("owners-missing");
    }

    @Test
    void aForcedDumpIsRefusedByName() {
        assertThatThrownBy(
                        () -> report(
                                "Debugger attached successfully.\nThread 7: (state = BLOCKED)\n - a.B.c() @bci=3 (Interpreted frame)\n"))
                .hasMessageContaining("jstack -F");
    }
}
