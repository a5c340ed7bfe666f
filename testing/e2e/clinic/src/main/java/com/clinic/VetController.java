package com.clinic;

import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
class VetController {
    private final JdbcTemplate database;

    VetController(JdbcTemplate database) {
        this.database = database;
    }

    @GetMapping("/vets")
    List<@Nullable String> list() {
        return database.queryForList("select name from vets", String.class);
    }

    /** Answers from another thread, after the servlet's has returned. */
    @GetMapping("/vets/{vetId}/rota")
    Callable<String> rota(@PathVariable long vetId) {
        return () -> planRota(vetId);
    }

    @GetMapping("/vets/{vetId}/photo")
    String photo(@PathVariable long vetId) {
        throw new UnsupportedOperationException("no photo of vet " + vetId);
    }

    private String planRota(long vetId) {
        database.execute("select pg_sleep(0.7)");
        return "rota of vet " + vetId;
    }
}
