package com.acme.orders;

import io.r2dbc.pool.ConnectionPool;
import io.r2dbc.pool.ConnectionPoolConfiguration;
import io.r2dbc.spi.Connection;
import io.r2dbc.spi.ConnectionFactories;
import io.r2dbc.spi.Result;
import io.r2dbc.spi.Statement;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.core.env.Environment;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** R2DBC, through a pool of one connection. */
@ConditionalOnProperty("database")
@RestController
class StockController {
    private final ConnectionPool pool;

    StockController(Environment settings) {
        pool = new ConnectionPool(
                ConnectionPoolConfiguration.builder(ConnectionFactories.get(settings.getRequiredProperty("database")))
                        .initialSize(1)
                        .maxSize(1)
                        .build());
    }

    @GetMapping("/stock")
    Mono<String> stock(@RequestParam int items) {
        return withConnection(connection -> Flux.range(1, items)
                .concatMap(item -> rows(connection
                        .createStatement("select amount from stock where item = $1")
                        .bind(0, item))));
    }

    @PostMapping("/stock/sale")
    Mono<String> sell() {
        return withConnection(connection -> Flux.concat(
                connection.beginTransaction(),
                Flux.from(connection
                                .createStatement("update stock set amount = amount - 1 where item = 1")
                                .execute())
                        .flatMap(Result::getRowsUpdated),
                connection.commitTransaction()));
    }

    @GetMapping("/stock/audit")
    Mono<String> audit() {
        return withConnection(connection ->
                rows(connection.createStatement("select pg_sleep($1)").bind(0, 2.0)));
    }

    @GetMapping("/stock/lost")
    Mono<String> lost() {
        return withConnection(connection -> rows(connection.createStatement("select pg_sleep(0.4)"))
                .thenMany(rows(connection.createStatement("select amount from lost"))));
    }

    private Mono<String> withConnection(Function<Connection, Publisher<?>> work) {
        return Flux.usingWhen(pool.create(), work, Connection::close).count().map(String::valueOf);
    }

    private static Flux<String> rows(Statement statement) {
        return Flux.from(statement.execute()).flatMap(result -> result.map((row, columns) -> "row"));
    }
}
