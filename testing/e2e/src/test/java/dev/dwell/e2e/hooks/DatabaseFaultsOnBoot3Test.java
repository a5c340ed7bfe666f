package dev.dwell.e2e.hooks;

import dev.dwell.e2e.FullCheck;
import dev.dwell.e2e.kit.Jvm;
import dev.dwell.e2e.kit.Postgres;
import dev.dwell.e2e.kit.Product;
import dev.dwell.e2e.kit.Service;
import java.io.IOException;

/** The same on Spring 6 and Hibernate 6, from a class path instead of a jar. */
@FullCheck
class DatabaseFaultsOnBoot3Test extends DatabaseFaultsTest {
    @Override
    Service start(Jvm jvm, Postgres database) throws IOException {
        Libraries.PREVIOUS.addTo(jvm.classPath(Product.built("testing/e2e/clinic/target/classes")));
        return new Service(jvm.start("com.clinic.ClinicApplication", "--spring.datasource.url=" + database.jdbcUrl()));
    }
}
