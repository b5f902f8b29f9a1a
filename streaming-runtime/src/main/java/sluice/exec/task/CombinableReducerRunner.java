package sluice.exec.task;

import org.jspecify.annotations.Nullable;
import sluice.ByteCombinableReducer;
import sluice.CombinableReducer;
import sluice.Emitter;
import sluice.States;
import sluice.bytes.Buffer;
import sluice.bytes.Bytes;
import sluice.error.Failure;
import sluice.error.Messages;
import sluice.exec.aggregate.Accumulator;
import sluice.exec.aggregate.Aggregation;
import sluice.exec.aggregate.StateVisitor;
import sluice.format.pair.PartialState;
import sluice.stage.command.StageCommand;
import sluice.stage.user.StageExceptions;

/** Runs one instance of a combinable reducer: adds values to its states, and emits the results. */
final class CombinableReducerRunner implements Aggregation, StateVisitor {
  private final StageContext context;
  private final StageCommand command;
  private final ByteCombinableReducer reducer;
  private final PartialState partialState;
  private final ReducerOutput output;

  /** Null unless the command has {@code --partial}. */
  private final @Nullable StateVisitor stateWriter;

  /** Whether another stage may merge the states. */
  private boolean exportsStates;

  /** Sets up a new reducer instance, whose output goes to {@code out}. */
  CombinableReducerRunner(StageContext context, Emitter out) {
    this.context = context;
    this.command = context.run().getCommand();
    this.reducer = (ByteCombinableReducer) context.run().newInstance(context).getStage();
    this.partialState = new PartialState(command.getStateName(), reducer.stateVersion());
    this.output = new ReducerOutput(context, out);
    this.exportsStates = command.getOptions().isPartial();
    this.stateWriter =
        command.getOptions().isPartial() ? new PartialStateWriter(output.states) : null;
  }

  @Override
  public States newStates() {
    States states = reducer.newStates();
    if (!exportsStates && states instanceof Accumulator accumulator) {
      accumulator.omitUnusedParts();
    }
    return states;
  }

  /** Declares, before any state is created, that the caller writes the states for another stage. */
  CombinableReducerRunner exportStates() {
    exportsStates = true;
    return this;
  }

  @Override
  public boolean hasObjectStates() {
    return reducer instanceof CombinableReducer;
  }

  /** Adds a value, or merges a partial state. */
  @Override
  public boolean add(States states, int state, Bytes key, Bytes value) {
    try {
      if (PartialState.isState(value)) {
        states.merge(state, partialState.getBody(value));
      } else {
        states.add(state, output.decodeKey(key), value);
      }
      return true;
    } catch (Exception | Error e) {
      context.task().reject(context.run(), e, new Buffer().append(key).append('\t').append(value));
      return false;
    }
  }

  /** Writes the result of a state; or under {@code --partial}, the state itself. */
  @Override
  public void visit(Bytes key, States states, int state) {
    if (stateWriter != null) {
      stateWriter.visit(key, states, state);
      return;
    }
    try {
      states.emit(state, output.decodeKey(key), output.getResultEmitter());
      output.endKey();
    } catch (Exception | Error e) {
      throw newFailure(key, e);
    }
  }

  /** Ends the reducer's task. */
  void finish() {
    if (stateWriter == null) {
      output.finish(reducer);
    }
  }

  private Failure newFailure(Bytes key, Throwable thrown) {
    return StageExceptions.toFailure("at the key " + Messages.quote(key), thrown)
        .withStage(command.getName());
  }

  /** Writes each state as a partial-state pair. A large state becomes several pairs. */
  final class PartialStateWriter implements StateVisitor, Runnable {
    private final Emitter out;
    private final Buffer text = new Buffer();
    private Bytes key = text;

    PartialStateWriter(Emitter out) {
      this.out = out;
    }

    @Override
    public void visit(Bytes nextKey, States states, int state) {
      key = nextKey;
      try {
        states.save(state, partialState.start(text), this);
      } catch (Exception | Error e) {
        throw newFailure(key, e);
      }
      run();
    }

    /** Emits the saved chunk of the state, and starts the next chunk. */
    @Override
    public void run() {
      out.emit(key, text);
      partialState.start(text);
    }
  }
}
