package dev.dwell.e2e.spring;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Spring MVC on Tomcat. With {@code --spring.threads.virtual.enabled=true} it runs on virtual threads. */
@EnableAutoConfiguration
@EnableScheduling
@RestController
public class MvcApplication {
    private final ExecutorService workers = Executors.newCachedThreadPool();
    private final ExecutorService single = Executors.newSingleThreadExecutor();

    public static void main(String[] arguments) throws IOException {
        Backend.serve(new SpringApplicationBuilder(MvcApplication.class).web(WebApplicationType.SERVLET), arguments);
    }

    @GetMapping("/ping")
    String ping() {
        return "pong";
    }

    @GetMapping("/orders/{id}")
    String order() {
        return Backend.query();
    }

    @GetMapping("/compute")
    String compute() {
        return Backend.compute();
    }

    @GetMapping("/future")
    String future() {
        return CompletableFuture.supplyAsync(Backend::query, workers).join();
    }

    @GetMapping("/occupy")
    String occupy() {
        single.execute(Backend::query);
        single.execute(Backend::query);
        return "started";
    }

    @GetMapping("/queued")
    String queued() throws InterruptedException, ExecutionException {
        return single.submit(() -> "done").get();
    }

    @Scheduled(fixedDelay = 3_600_000)
    void nightlyJob() {
        Backend.query();
    }
}
