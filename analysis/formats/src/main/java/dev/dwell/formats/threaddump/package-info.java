/** Thread dumps from jstack and jcmd, as text or JSON, from JDK 8 on. */
@NullMarked
package dev.dwell.formats.threaddump;

import org.jspecify.annotations.NullMarked;
