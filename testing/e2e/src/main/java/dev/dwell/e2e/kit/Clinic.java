package dev.dwell.e2e.kit;

import java.io.IOException;
import java.nio.file.Files;

/** The Spring Boot, Hibernate and PostgreSQL service in {@code testing/e2e/clinic}. */
public final class Clinic {
    private Clinic() {}

    /** A PostgreSQL with the clinic's tables and rows. */
    public static Postgres database(String... settings) throws IOException {
        Postgres database = new Postgres(settings);
        database.run(Files.readString(Product.root().resolve("testing/e2e/clinic/schema.sql")));
        return database;
    }

    public static Service start(Jvm jvm, Postgres database) {
        return new Service(jvm.startJar(
                Product.built("testing/e2e/clinic/target/app.jar"), "--spring.datasource.url=" + database.jdbcUrl()));
    }
}
