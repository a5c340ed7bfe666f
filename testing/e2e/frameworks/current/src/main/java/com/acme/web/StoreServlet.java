package com.acme.web;

import com.acme.store.Stock;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Timer;
import java.util.TimerTask;

/** Answers by the first segment of the path, in each of the ways that a servlet can. */
public final class StoreServlet extends HttpServlet {
    private final Stock stock = new Stock();
    private final Timer timer = new Timer(true);

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        String path = request.getPathInfo();
        switch (path.split("/")[1]) {
            case "orders":
                stock.look(path);
                break;
            case "recount":
                stock.recount();
                response.setStatus(201);
                break;
            case "broken":
                throw new IllegalStateException("broken on purpose");
            case "busy":
                response.sendError(503);
                break;
            case "forward":
                request.getRequestDispatcher("/orders/1").forward(request, response);
                break;
            case "later":
                answerLater(request.startAsync(), Integer.parseInt(request.getParameter("status")));
                break;
            case "dispatch":
                if (request.getDispatcherType() == DispatcherType.ASYNC) {
                    stock.look(path);
                } else {
                    request.startAsync().dispatch();
                }
                break;
            case "forgotten":
                request.startAsync().setTimeout(50);
                break;
            default:
                response.sendError(404);
        }
    }

    private void answerLater(AsyncContext context, int status) {
        TimerTask answer = new TimerTask() {
            @Override
            public void run() {
                ((HttpServletResponse) context.getResponse()).setStatus(status);
                context.complete();
            }
        };
        timer.schedule(answer, 400);
    }
}
