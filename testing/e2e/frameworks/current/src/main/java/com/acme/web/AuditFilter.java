package com.acme.web;

import com.acme.store.Stock;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;

/** Answers {@code /audit} itself, so that no servlet sees that request. */
public final class AuditFilter implements Filter {
    private final Stock stock = new Stock();

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (((HttpServletRequest) request).getRequestURI().endsWith("/audit")) {
            stock.look("audit");
        } else {
            chain.doFilter(request, response);
        }
    }
}
