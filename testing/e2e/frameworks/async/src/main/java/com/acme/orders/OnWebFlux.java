package com.acme.orders;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Spring WebFlux on Reactor Netty. */
@EnableAutoConfiguration
@Import({Chores.class, SupplierController.class, StockController.class})
@RestController
public class OnWebFlux {
    private final Scheduler reports = Schedulers.newBoundedElastic(1, 100, "reports");
    private final Chores chores;

    OnWebFlux(Chores chores) {
        this.chores = chores;
    }

    public static void main(String[] arguments) {
        System.setProperty("reactor.netty.ioWorkerCount", "1");
        ConfigurableApplicationContext context = new SpringApplicationBuilder(OnWebFlux.class)
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.http2.enabled=true",
                        "server.shutdown=immediate",
                        "spring.autoconfigure.exclude=org.springframework.boot.autoconfigure.r2dbc.R2dbcAutoConfiguration",
                        "spring.main.banner-mode=off",
                        "logging.level.root=warn")
                .registerShutdownHook(false)
                .run(arguments);
        context.getBean(Chores.class)
                .serveUntilInputEnds(context.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }

    @GetMapping("/orders/{id}")
    Mono<String> order(@PathVariable String id) {
        return Mono.just(id);
    }

    @PostMapping("/orders")
    Mono<ResponseEntity<String>> place(@RequestBody Mono<String> body) {
        return body.map(text -> ResponseEntity.status(201).body(text));
    }

    @GetMapping("/busy")
    ResponseEntity<String> busy() {
        return ResponseEntity.status(503).build();
    }

    @GetMapping("/broken")
    Mono<String> broken() {
        return Mono.error(new IllegalStateException("broken on purpose"));
    }

    @GetMapping("/later")
    Mono<ResponseEntity<String>> later() {
        return Mono.delay(Duration.ofMillis(600))
                .map(tick -> ResponseEntity.status(202).body("later"));
    }

    @GetMapping("/report")
    Mono<String> report() {
        return Mono.fromCallable(chores::buildReport).subscribeOn(reports);
    }

    @GetMapping("/invoice")
    Mono<String> invoice() {
        return Mono.fromCallable(chores::printInvoice)
                .subscribeOn(reports)
                .doOnRequest(count -> chores.invoiceOrdered());
    }

    @GetMapping("/settings")
    String settings() {
        return chores.readSettings();
    }

    @GetMapping("/quotes")
    Mono<String> quotes() {
        return Mono.zip(ask(chores::askNearSupplier), ask(chores::askFarSupplier), ask(chores::askNearSupplier))
                .map(Object::toString);
    }

    @GetMapping("/prices")
    Mono<String> prices(@RequestParam int rounds) {
        return onThreeThreads(() -> chores.price(rounds));
    }

    @GetMapping("/taxes")
    Mono<String> taxes(@RequestParam int rounds) {
        return onThreeThreads(() -> chores.tax(rounds));
    }

    private static Mono<String> ask(Callable<String> supplier) {
        return Mono.fromCallable(supplier).subscribeOn(Schedulers.boundedElastic());
    }

    private static Mono<String> onThreeThreads(Supplier<String> step) {
        return Mono.just(step.get())
                .publishOn(Schedulers.parallel())
                .map(first -> step.get())
                .publishOn(Schedulers.boundedElastic())
                .map(second -> step.get());
    }
}
