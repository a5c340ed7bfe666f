/** One small web application on each HTTP server. Every main class serves until its standard input ends. */
@NullMarked
package com.acme.web;

import org.jspecify.annotations.NullMarked;
