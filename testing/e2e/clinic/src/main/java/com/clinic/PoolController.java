package com.clinic;

import com.zaxxer.hikari.HikariDataSource;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class PoolController {
    private final HikariDataSource pool;

    PoolController(HikariDataSource pool) {
        this.pool = pool;
    }

    @GetMapping("/pool/waiting")
    int waiting() {
        return pool.getHikariPoolMXBean().getThreadsAwaitingConnection();
    }
}
