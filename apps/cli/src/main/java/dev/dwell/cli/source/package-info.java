/** Where the reading commands get their data: files, folders, stdin or a server. */
@NullMarked
package dev.dwell.cli.source;

import org.jspecify.annotations.NullMarked;
