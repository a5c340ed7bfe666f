@file:JvmName("OnKtor")

package com.acme.orders

import io.ktor.http.HttpStatusCode
import io.ktor.server.engine.connector
import io.ktor.server.engine.embeddedServer
import io.ktor.server.netty.Netty
import io.ktor.server.request.receiveText
import io.ktor.server.response.respondText
import io.ktor.server.routing.Route
import io.ktor.server.routing.RoutingCall
import io.ktor.server.routing.get
import io.ktor.server.routing.post
import io.ktor.server.routing.route
import io.ktor.server.routing.routing
import java.util.concurrent.Executors
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.asCoroutineDispatcher
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitAll
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.runBlocking
import kotlinx.coroutines.withContext

/** Ktor on Netty. */
fun main() {
    System.setProperty("io.ktor.server.engine.ShutdownHook", "false")
    val chores = Chores()
    val server = embeddedServer(Netty, configure = {
        connector {
            host = "127.0.0.1"
            port = 0
        }
        connectionGroupSize = 1
        workerGroupSize = 1
        callGroupSize = 1
        enableHttp2 = true
        enableH2c = true
    }) { routing { orders(chores) } }.start()
    chores.serveUntilInputEnds(runBlocking { server.engine.resolvedConnectors() }.first().port)
}

private fun Route.orders(chores: Chores) {
    val reports = Executors.newSingleThreadExecutor { Thread(it, "reports-1") }.asCoroutineDispatcher()
    route("/orders") {
        get("{id}") { call.respondText(call.parameters["id"].orEmpty()) }
        post { call.respondText(call.receiveText(), status = HttpStatusCode.Created) }
    }
    get("/busy") { call.respondText("", status = HttpStatusCode.ServiceUnavailable) }
    get("/broken") { error("broken on purpose") }
    get("/later") {
        delay(600)
        call.respondText("later", status = HttpStatusCode.Accepted)
    }
    get("/report") { call.respondText(withContext(reports) { chores.buildReport() }) }
    get("/invoice") {
        coroutineScope {
            val invoice = async(reports) { chores.printInvoice() }
            chores.invoiceOrdered()
            call.respondText(invoice.await())
        }
    }
    get("/settings") { call.respondText(chores.readSettings()) }
    get("/quotes") {
        val quotes = coroutineScope {
            awaitAll(
                async(Dispatchers.IO) { chores.askNearSupplier() },
                async(Dispatchers.IO) { chores.askFarSupplier() },
                async(Dispatchers.IO) { chores.askNearSupplier() },
            )
        }
        call.respondText(quotes.toString())
    }
    get("/prices") { inThreeSteps(call, chores::price) }
    get("/taxes") { inThreeSteps(call, chores::tax) }
}

private suspend fun inThreeSteps(call: RoutingCall, step: (Int) -> String) {
    val rounds = call.parameters["rounds"].orEmpty().toInt()
    call.respondText(step(rounds) + withContext(Dispatchers.Default) { step(rounds) } + step(rounds))
}
