package dev.dwell.core.compare;

/** Student's t distribution, by its finite series for whole degrees of freedom. */
final class StudentsT {
    private StudentsT() {}

    /** The chance of a value above {@code t}. */
    static double tail(double t, int degrees) {
        double angle = Math.atan(t / Math.sqrt(degrees));
        double cosine = Math.cos(angle);
        boolean odd = degrees % 2 == 1;
        double sum = 0;
        double term = odd ? cosine : 1;
        for (int power = odd ? 1 : 0; power <= degrees - 2; power += 2) {
            sum += term;
            term *= cosine * cosine * (power + 1) / (power + 2);
        }
        return (1 - (odd ? (angle + Math.sin(angle) * sum) * 2 / Math.PI : Math.sin(angle) * sum)) / 2;
    }

    /** The value that is exceeded with this chance, which is under a half. */
    static double exceededWith(double chance, int degrees) {
        double low = 0;
        double high = 1e7;
        for (int step = 0; step < 60; step++) {
            double middle = (low + high) / 2;
            if (tail(middle, degrees) > chance) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return high;
    }
}
