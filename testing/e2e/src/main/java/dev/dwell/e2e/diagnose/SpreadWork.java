package dev.dwell.e2e.diagnose;

import dev.dwell.e2e.agent.Work;
import java.util.Arrays;
import java.util.Random;

/** Computes in ten methods alike, so that none is a hot spot. */
final class SpreadWork {
    private static final double[] NUMBERS = new Random(1).doubles(20_000).toArray();

    private SpreadWork() {}

    static void all() {
        Work.sink = step0() + step1() + step2() + step3() + step4() + step5() + step6() + step7() + step8() + step9();
    }

    private static double step0() {
        return Arrays.stream(NUMBERS).map(Math::cbrt).sum();
    }

    private static double step1() {
        return Arrays.stream(NUMBERS).map(Math::cbrt).sum();
    }

    private static double step2() {
        return Arrays.stream(NUMBERS).map(Math::cbrt).sum();
    }

    private static double step3() {
        return Arrays.stream(NUMBERS).map(Math::cbrt).sum();
    }

    private static double step4() {
        return Arrays.stream(NUMBERS).map(Math::cbrt).sum();
    }

    private static double step5() {
        return Arrays.stream(NUMBERS).map(Math::cbrt).sum();
    }

    private static double step6() {
        return Arrays.stream(NUMBERS).map(Math::cbrt).sum();
    }

    private static double step7() {
        return Arrays.stream(NUMBERS).map(Math::cbrt).sum();
    }

    private static double step8() {
        return Arrays.stream(NUMBERS).map(Math::cbrt).sum();
    }

    private static double step9() {
        return Arrays.stream(NUMBERS).map(Math::cbrt).sum();
    }
}
