package sluice.exec.memory;

import sluice.io.host.Host;
import sluice.io.memory.MmapBudget;
import sluice.io.memory.ReaderMemory;

/**
 * Divides a memory budget among the threads of a step. Each combining table and each sorter reports
 * its size to a {@link Reservation}, and spills when that is denied.
 *
 * <p>The reservations share half of the budget. The other half covers untracked memory: buffers,
 * the stages, and arrays during resizing.
 */
public final class MemoryPool {
  private static final long NO_BUDGET = Long.MAX_VALUE;

  /** A stage's limit if neither the job nor its {@code --memory} specifies one. */
  private static final long DEFAULT_STAGE_BYTES = 256L << 20;

  private static final long MIN_GARBAGE_BYTES = 32 << 20;
  private static final int MAPPED_BYTES = 192 << 20;

  private final long budget;
  private final int threadCount;
  private final ReaderMemory readerMemory;
  private long reservedBytes;
  private int reservationCount;

  /** The bytes released since the last explicit garbage collection. */
  private long garbageBytes;

  public MemoryPool(long budget, int threadCount) {
    this.budget = budget;
    this.threadCount = threadCount;
    this.readerMemory = new ReaderMemory(budget / 2);
  }

  /** Returns the pool of a process that runs one task. A {@code budget} of 0 means none. */
  public static MemoryPool ofOneTask(long budget) {
    return new MemoryPool(budget == 0 ? NO_BUDGET : clampToHeap(budget), 1);
  }

  /** Returns a local job's budget in bytes. {@code requestedBytes} is {@code -memory}, or 0. */
  public static long getJobBudget(long requestedBytes) {
    return requestedBytes == 0 ? Host.get().getDefaultBudget() : clampToHeap(requestedBytes);
  }

  /** Limits {@code bytes} to half of the heap, which Java sizes by any container limit. */
  private static long clampToHeap(long bytes) {
    return Math.min(bytes, Runtime.getRuntime().maxMemory() / 2);
  }

  /** Returns each thread's share of the budget, which determines buffer sizes. */
  public long getBytesPerThread() {
    return budget / threadCount;
  }

  /**
   * Returns a stage's limit in bytes for one task: half of its thread's share, or its {@code
   * --memory} ({@code requestedBytes}, 0 if unset) if that is less.
   */
  public long getStageLimit(long requestedBytes) {
    return Math.min(getMaxBytes(requestedBytes), getBytesPerThread() / 2);
  }

  private long getMaxBytes(long requestedBytes) {
    return clampToHeap(
        requestedBytes > 0 ? requestedBytes : budget == NO_BUDGET ? DEFAULT_STAGE_BYTES : budget);
  }

  /** Returns an empty reservation. {@code requestedBytes} is the stage's {@code --memory}, or 0. */
  public synchronized Reservation reserve(long requestedBytes) {
    reservationCount++;
    return new Reservation(requestedBytes);
  }

  /**
   * Returns an empty lease for a file reader. Its limit is the whole budget, or half of the heap if
   * there is no budget.
   */
  public ReaderMemory.Lease newReaderLease() {
    return readerMemory.newLease(clampToHeap(budget));
  }

  /** Returns a step's mmap allowance, which is empty unless the budget is 8 times as large. */
  public static MmapBudget newMmapBudget(long budget) {
    return budget >= 8L * MAPPED_BYTES ? new MmapBudget(MAPPED_BYTES) : MmapBudget.NONE;
  }

  /** Runs the garbage collector if much memory has been released. Call it before allocating. */
  public synchronized void reclaim() {
    if (garbageBytes > Math.max(MIN_GARBAGE_BYTES, budget == NO_BUDGET ? 0 : budget / 8)) {
      garbageBytes = 0;
      Host.get().collectGarbage();
    }
  }

  /** The memory of one table or one sorter. */
  public final class Reservation implements AutoCloseable {
    private final long requestedBytes;
    private long bytes;

    private Reservation(long requestedBytes) {
      this.requestedBytes = requestedBytes;
    }

    /** Returns the size that this reservation can expect when all threads are busy. */
    public long getExpectedBytes() {
      return getStageLimit(requestedBytes);
    }

    /** Records the new size, and returns false if the owner must spill. */
    public boolean tryResize(long newBytes) {
      synchronized (MemoryPool.this) {
        reservedBytes += newBytes - bytes;
        bytes = newBytes;
        // Spilling a small reservation gains nothing if others have filled the pool.
        return newBytes <= getMaxBytes(requestedBytes)
            && (reservedBytes <= budget / 2 || newBytes <= budget / 4 / reservationCount);
      }
    }

    /** Resets the size to 0 after a spill, and reclaims memory for refilling. */
    public void releaseAfterSpill() {
      release();
      reclaim();
    }

    private void release() {
      synchronized (MemoryPool.this) {
        reservedBytes -= bytes;
        garbageBytes += bytes;
        bytes = 0;
      }
    }

    /** Releases the reservation. Call it once. */
    @Override
    public void close() {
      synchronized (MemoryPool.this) {
        release();
        reservationCount--;
      }
    }
  }
}
