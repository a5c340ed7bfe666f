package dev.dwell.agent.call;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpNamesTest {
    @ParameterizedTest
    @CsvSource({
        "/owners/17/pets/3/edit, /owners/{id}/pets/{id}/edit",
        "/api/v2/orderItems/, /api/v2/orderItems",
        "/u/550e8400-e29b-41d4-a716-446655440000, /u/{id}",
        "/u/ann@example.com/x, /u/{id}/x",
        "/u/ann%20lee, /u/{id}",
        "/t/deadbeefcafe, /t/{id}",
        "/t/QmFzZQxYzWvUtS, /t/{id}",
        "/cart;jsessionid=abc/items?token=abc#top, /cart/items",
        "'', /",
        "/a/b/c/d/e/f/g/h/i/j, /a/b/c/d/e/f/g/h/…"
    })
    void aPathLosesItsIds(String path, String expected) {
        assertThat(PathTemplate.of(path)).isEqualTo(expected);
    }

    @Test
    void aRouteLosesThePatternsOfItsVariables() {
        assertThat(PathTemplate.ofRoute("/shop//orders/{id : [0-9]{3}}/{rest}/"))
                .isEqualTo("/shop/orders/{id}/{rest}");
    }

    @Property(seed = "1", tries = 2000)
    void noQueryParameterOrNumberIsLeftOfAnAddress(@ForAll("secrets") String secret, @ForAll long id) {
        Map<String, String> span = Map.of(
                "http.request.method",
                "GET",
                "url.full",
                "https://ZJ:ZJ@pay.example:8443/orders/" + id + ";s=ZJ?q=" + secret);

        assertThat(SpanNames.of("GET", span::get, new CallNames()).text).isEqualTo("GET pay.example/orders/{id}");
    }

    @Provide
    Arbitrary<String> secrets() {
        return Arbitraries.strings().withChars("ZJ/?#;=&@:%");
    }

    @Test
    void aSpanIsNamedByItsStatementOnlyWhereThatCanBeCleaned() {
        CallName cql = SpanNames.of(
                "SELECT",
                Map.of("db.system", "cassandra", "db.statement", "SELECT a FROM t WHERE b='x'")::get,
                new CallNames());
        CallName redis = SpanNames.of(
                "SET", Map.of("db.system", "redis", "db.statement", "SET key secret")::get, new CallNames());

        assertThat(List.of(cql.kind, cql.text, redis.kind, redis.text))
                .containsExactly("sql", "SELECT a FROM t WHERE b=?", "redis", "SET");
    }
}
