package dev.dwell.e2e.spring;

import java.io.IOException;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.reactor.netty.NettyReactiveWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Spring WebFlux on Netty. */
@EnableAutoConfiguration
@RestController
public class FluxApplication {
    private final WebClient other = WebClient.create(Backend.otherService());

    FluxApplication() throws IOException {}

    public static void main(String[] arguments) throws IOException {
        Backend.serve(new SpringApplicationBuilder(FluxApplication.class).web(WebApplicationType.REACTIVE), arguments);
    }

    /** Tomcat is on the class path too, and would be preferred. */
    @Bean
    static NettyReactiveWebServerFactory netty() {
        return new NettyReactiveWebServerFactory();
    }

    @GetMapping("/ping")
    Mono<String> ping() {
        return Mono.just("pong");
    }

    @GetMapping("/orders/{id}")
    Mono<String> order() {
        return Mono.fromCallable(Backend::query).subscribeOn(Schedulers.boundedElastic());
    }

    @GetMapping("/compute")
    Mono<String> compute() {
        return Mono.just(1).publishOn(Schedulers.parallel()).map(one -> Backend.compute());
    }

    @GetMapping("/call")
    Mono<String> call() {
        return other.get().retrieve().bodyToMono(String.class);
    }
}
