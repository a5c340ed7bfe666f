package com.acme.jobs;

import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.api.StatefulRedisConnection;
import java.util.concurrent.ExecutionException;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisDataException;

/** With each client: one SET, three GETs, an INCR that fails and a BLPOP that waits 400 ms. The argument is the port. */
public final class RedisJobs {
    private RedisJobs() {}

    public static void main(String[] arguments) throws ExecutionException, InterruptedException {
        int port = Integer.parseInt(arguments[0]);
        try (Jedis jedis = new Jedis("127.0.0.1", port)) {
            jedis.ping();
            new JedisJob().run(jedis);
        }
        try (RedisClient client = RedisClient.create("redis://127.0.0.1:" + port);
                StatefulRedisConnection<String, String> connection = client.connect()) {
            new LettuceJob().run(connection);
        }
    }
}

final class JedisJob {
    void run(Jedis redis) {
        redis.set("key-secret", "value-secret");
        redis.get("key-secret");
        redis.get("second");
        redis.get("third");
        try {
            redis.incr("key-secret");
        } catch (JedisDataException e) {
            System.out.println("not a number");
        }
        redis.blpop(0.4, "empty");
    }
}

final class LettuceJob {
    void run(StatefulRedisConnection<String, String> redis) throws ExecutionException, InterruptedException {
        redis.sync().set("key-secret", "value-secret");
        redis.sync().get("key-secret");
        redis.sync().get("second");
        redis.async().get("third").get();
        try {
            redis.sync().incr("key-secret");
        } catch (RedisCommandExecutionException e) {
            System.out.println("not a number");
        }
        redis.sync().blpop(0.4, "empty");
    }
}
