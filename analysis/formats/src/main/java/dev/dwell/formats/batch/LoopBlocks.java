package dev.dwell.formats.batch;

import dev.dwell.core.BadInputException;
import dev.dwell.core.Units;
import dev.dwell.core.resources.LoopBlock;
import dev.dwell.core.slow.CallPath;
import dev.dwell.protocol.v1.ResourceUsage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The blocked event loops of a batch. */
final class LoopBlocks {
    private static final int MAX_BLOCKS = 1_000;

    private LoopBlocks() {}

    static List<LoopBlock> decode(ResourceUsage usage) {
        if (usage.getLoopBlocksCount() > MAX_BLOCKS) {
            throw new BadInputException(
                    "the batch has more than " + Units.count(MAX_BLOCKS) + " blocks of event loops");
        }
        List<@Nullable CallPath> paths = SlowFragments.paths(usage.getStacks());
        return usage.getLoopBlocksList().stream()
                .map(block -> new LoopBlock(
                        block.getThread(),
                        block.getStartUnixNanos(),
                        Math.max(0, block.getDurationNanos()),
                        block.hasCpuNanos() ? block.getCpuNanos() : -1,
                        Math.max(0, block.getRunQueueNanos()),
                        SlowFragments.samples(block.getSamplesList(), paths)))
                .toList();
    }
}
