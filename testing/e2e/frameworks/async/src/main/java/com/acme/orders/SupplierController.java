package com.acme.orders;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Calls another service, which is on a port of this machine. */
@RestController
class SupplierController {
    private final WebClient web = WebClient.create();
    private final HttpClient jdk =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @GetMapping("/suppliers/web-client")
    Mono<String> withWebClient(@RequestParam int port, @RequestParam String path, @RequestParam int times) {
        return Flux.range(0, times)
                .concatMap(i -> web.get()
                        .uri(address(port, path))
                        .retrieve()
                        .bodyToMono(String.class)
                        .onErrorReturn("refused"))
                .last();
    }

    @GetMapping("/suppliers/jdk-client")
    Mono<String> withJdkClient(@RequestParam int port, @RequestParam String path, @RequestParam int times) {
        HttpRequest request = HttpRequest.newBuilder(address(port, path)).build();
        return Flux.range(0, times)
                .concatMap(i -> Mono.fromFuture(jdk.sendAsync(request, HttpResponse.BodyHandlers.ofString())))
                .map(HttpResponse::body)
                .last();
    }

    private static URI address(int port, String path) {
        return URI.create("http://127.0.0.1:" + port + path + "?key=query-secret");
    }
}
