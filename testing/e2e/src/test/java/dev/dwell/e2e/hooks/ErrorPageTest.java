package dev.dwell.e2e.hooks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Clinic;
import dev.dwell.e2e.kit.Jdk;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ErrorPageTest {
    /** What Spring Boot adds to an application that is deployed as a WAR. */
    private static final String AS_IN_A_WAR =
            "-Dspring.main.sources=org.springframework.boot.web.servlet.support.ErrorPageFilterConfiguration";

    @Test
    @FullCheck
    void aRequestThatIsForwardedToTheErrorPageIsNotNamedAfterIt(@TempDir Path out) throws IOException {
        Installed.postgres();
        Jvm jvm = Recorded.plainJvm(Jdk.current()).agent("file=" + out).options(AS_IN_A_WAR);
        try (Postgres database = Clinic.database();
                Service clinic = Clinic.start(jvm, database)) {
            clinic.expect(500, "GET /vets/3/photo");
            clinic.expect(404, "GET /wp-login.php");

            assertThat(Recorded.atExit(clinic.process(), out).counts())
                    .containsOnly(entry("GET /vets/{vetId}/photo", 1L), entry("GET [unmatched]", 1L));
        }
    }
}
