package com.clinic;

import java.io.IOException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Serves until its standard input ends. */
@SpringBootApplication
@EnableScheduling
public class ClinicApplication {
    public static void main(String[] arguments) throws IOException {
        try (ConfigurableApplicationContext context = SpringApplication.run(ClinicApplication.class, arguments)) {
            System.out.println(
                    "Listening on http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
            System.in.readAllBytes();
        }
    }
}
