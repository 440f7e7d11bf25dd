"""Runs a user's function for each trial that sweeplab sends. Python 3.8 or later, standard library only.

Descriptor 3 is a socket that carries a line of JSON per message, so nothing that is printed can disturb it.
protocol.ts lists the messages.
"""

import collections.abc
import faulthandler
import importlib
import inspect
import json
import operator
import os
import pathlib
import sys
import threading
import traceback

CHANNEL_DESCRIPTOR = 3
HIDDEN_FRAMES = (__file__, importlib.__file__, "<frozen importlib")
TRIAL_NAMES = "params, instance, seed, budget, cutoff, folder, first_step, steps and report"
OPTUNA_ADVICE = {
    "should_prune": "trial.report raises when the trial is to stop, so remove this check",
    "set_user_attr": 'return the value as one more metric: {"loss": loss, "size": size}',
    "number": "save files in trial.folder, which is this trial's own, and seed with trial.seed",
}


class Stopped(BaseException):
    """Raised by trial.report when the trial is to stop. Like KeyboardInterrupt, it passes `except Exception`."""


class UsageError(Exception):
    """A mistake in how the function is declared or uses its trial. The message says what to do."""


class Channel:
    """The link with the solver process."""

    def __init__(self):
        # Unlike the original, the copy is not inherited by the programs that the function starts.
        self.descriptor = os.dup(CHANNEL_DESCRIPTOR)
        os.close(CHANNEL_DESCRIPTOR)
        os.set_blocking(self.descriptor, True)
        self.lines = open(self.descriptor, "rb", closefd=False)
        self.encode = json.JSONEncoder(default=plain_data, separators=(",", ":")).encode
        # Reentrant, since a signal handler may report too.
        self.lock = threading.RLock()
        self.trial = None
        self.is_in_child = False
        os.register_at_fork(before=self.prepare_fork, after_in_child=self.leave)

    def send(self, *message):
        data = self.encode(message).encode() + b"\n"
        while data:
            data = data[os.write(self.descriptor, data) :]

    def receive(self):
        line = self.lines.readline()
        if not line:
            os._exit(0)
        return json.loads(line.decode())

    def ask(self, *message):
        self.send(*message)
        return self.receive()

    def prepare_fork(self):
        """A child cannot ask for the trial's folder, so it has to know it already."""
        if self.trial is not None:
            self.trial._fetch_folder()

    def leave(self):
        if not self.is_in_child:
            os.close(self.descriptor)
        self.is_in_child = True
        self.trial = None
        self.lock = threading.RLock()


class Folder(str):
    """A path as text, which every library takes, that also joins with / as pathlib's paths do."""

    def __truediv__(self, name):
        return pathlib.Path(self, name)

    def __reduce__(self):
        # A saved model that holds this path has to load without sweeplab.
        return str, (str(self),)


class Trial:
    """What the function is given."""

    _channel = None
    _folder = None
    _is_stopped = False

    def __init__(self, channel, request):
        self.params, self.instance, self.seed, self.budget, self.cutoff, *stepping = request
        self.first_step, self.steps, self._wait_at = stepping
        self._channel = channel
        self._next_step = self.first_step

    @property
    def folder(self):
        """The trial's own folder. It is made on first use, since quick trials need none."""
        self._fetch_folder()
        if self._folder is None:
            raise UsageError("trial.folder is gone once its trial has ended")
        return Folder(self._folder)

    def report(self, metrics, step=None):
        """Records a number, or a dict of metrics, for this step or else the next. Raises when the trial is to stop."""
        channel = self._channel
        if channel is None or channel.is_in_child:
            raise UsageError("trial.report works only in the function's own process; return the value from the child")
        with channel.lock:
            if channel.trial is not self:
                raise UsageError("trial.report was called after its trial had ended")
            step = self._next_step if step is None else operator.index(step)
            if self._is_stopped or step < self._wait_at:
                channel.send("step", metrics, step)
            else:
                self._wait_at = channel.ask("waiting step", metrics, step)
                self._is_stopped = self._wait_at is None
            self._next_step = step + 1
        # A report during the clean-up must not cut that short.
        if self._is_stopped and not isinstance(sys.exc_info()[1], Stopped):
            raise Stopped(f"the trial is to stop at step {step}")

    def _fetch_folder(self):
        if self._folder is None and self._channel is not None:
            with self._channel.lock:
                if self._channel.trial is self:
                    self._folder = self._channel.ask("folder")

    def __getstate__(self):
        """A trial may be sent to a child process, which can do all but report."""
        self._fetch_folder()
        return {**vars(self), "_channel": None}

    def __getitem__(self, name):
        raise UsageError(f"the function is given a trial, not its parameters; write trial.params[{name!r}]")

    def __getattr__(self, name):
        if name.startswith("suggest_"):
            return lambda *args, **options: refuse_suggestion(self.params, name, *args, **options)
        advice = OPTUNA_ADVICE.get(name, f"a trial has {TRIAL_NAMES}")
        if name in vars(self).get("params", ()):
            advice = f"write trial.params[{name!r}]"
        raise AttributeError(f"there is no trial.{name}; {advice}")

    def __repr__(self):
        return f"Trial(params={self.params!r}, instance={self.instance!r}, seed={self.seed})"


def refuse_suggestion(params, method, name="NAME", low=None, high=None, *_, choices=None, step=None, log=False):
    advice = f"there is no trial.{method}; read trial.params[{name!r}]"
    if name in params:
        raise UsageError(advice)
    if method == "suggest_categorical":
        declared = json.dumps(list(choices or low or ()), default=repr)
    else:
        ends = [end if method == "suggest_int" or end is None else float(end) for end in (low, high)]
        extras = f", step: {step}" * (step is not None) + ", log: true" * (log or "log" in method)
        extras += ", type: integer" * (method == "suggest_int")
        declared = f"{{ min: {ends[0]}, max: {ends[1]}{extras} }}"
    raise UsageError(f"{advice}, and declare it in the sweep file under params: as {name}: {declared}")


def plain_data(value):
    """What JSON can hold in place of a NumPy number, an array, a tensor or the like."""
    if isinstance(value, collections.abc.Mapping):
        return dict(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    for conversion in ("tolist", "numpy", "__float__"):
        if hasattr(value, conversion):
            converted = getattr(value, conversion)()
            # NumPy's long double converts to itself.
            if type(converted) is not type(value):
                return converted
    raise UsageError(f"a metric has the type {type(value).__name__}; give numbers, and save objects in trial.folder")


def load_function(module_name, function_name):
    # The user's module may share its name with one that this file has imported.
    sys.modules.pop(module_name, None)
    function = importlib.import_module(module_name)
    for name in function_name.split("."):
        if not hasattr(function, name):
            advice = 'define it at the top level, outside `if __name__ == "__main__":`'
            raise UsageError(f"{module_name} has no {function_name} once it is imported; {advice}")
        function = getattr(function, name)
    check_signature(function, function_name)
    if not inspect.iscoroutinefunction(function):
        return function
    import asyncio

    return lambda trial: asyncio.run(function(trial))


def check_signature(function, name):
    wanted = f"write def {name}(trial), and read the parameters from trial.params"
    if not callable(function):
        raise UsageError(f"{name} is a {type(function).__name__}, not a function; {wanted}")
    if inspect.isgeneratorfunction(function):
        raise UsageError(f"{name} yields; call trial.report at each step instead, and return the result")
    try:
        # A decorator may supply arguments of the function that it wraps.
        signature = inspect.signature(function, follow_wrapped=False)
        signature.bind("trial")
    except TypeError:
        raise UsageError(f"{name}{signature} cannot be called with a trial alone; {wanted}") from None
    except ValueError:
        pass  # Compiled functions may have no signature to check.


def describe(error, trial=None):
    """The facts about an exception that failure.ts turns into a message."""
    summary = traceback.TracebackException.from_exception(error)
    summary.stack[:] = [frame for frame in summary.stack if not frame.filename.startswith(HIDDEN_FRAMES)]
    frames = [(frame.filename, frame.lineno) for frame in summary.stack]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno))
        message = error.msg
    path = getattr(error, "filename", None) if isinstance(error, FileNotFoundError) else None
    return {
        "type": type(error).__name__,
        "message": message,
        "frames": frames,
        "traceback": "".join(summary.format()),
        "missingFile": os.path.abspath(os.fsdecode(path)) if isinstance(path, (str, bytes, os.PathLike)) else None,
        "missingModule": error.name if isinstance(error, ModuleNotFoundError) else None,
        "params": list(trial.params) if trial and is_about_params(error, trial.params) else None,
    }


def is_about_params(error, params):
    """Whether the failing line reads `params`, by that name or through a variable."""
    if not isinstance(error, (KeyError, AttributeError)):
        return False
    frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    line = traceback.extract_tb(error.__traceback__)[-1].line or ""
    names = [".params"] + [name for name, value in frame.f_locals.items() if value is params]
    return any(f"{name}[" in line or f"{name}." in line for name in names)


def finish(channel, *message):
    """Sends a trial's last message, after all that it printed."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (AttributeError, ValueError):
            pass  # The function has replaced or closed it.
    # A child of os.fork() that runs on past the function must not answer in its parent's place.
    if channel.is_in_child:
        os._exit(int(message[0] == "failure"))
    with channel.lock:
        channel.trial = None
        channel.send(*message)


def run_trial(channel, function, trial):
    channel.trial = trial
    try:
        finish(channel, "answer", function(trial))
    except Stopped:
        finish(channel, "answer", None)
    except BaseException as error:
        if channel.is_in_child:
            raise
        finish(channel, "failure", describe(error, trial))


def main():
    channel = Channel()
    # Prints where Python was when compiled code crashes.
    faulthandler.enable()
    start = json.loads(sys.argv[1])
    # As if the user had run the file: its own folder is searched first, and it has no arguments.
    sys.path[:] = start["roots"] + [folder for folder in sys.path if folder != os.path.dirname(__file__)]
    sys.argv = [start["file"]]
    if sys.prefix != sys.base_prefix:
        # As activating the environment does, for the programs that the function starts.
        os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), os.environ.get("PATH", os.defpath)])
    try:
        function = load_function(start["module"], start["function"])
    except BaseException as error:
        finish(channel, "failure", describe(error))
        return
    finish(channel, "answer", None)
    folder = os.getcwd()
    while True:
        trial = Trial(channel, channel.receive())
        # The last trial may have moved away, or had this folder made anew.
        os.chdir(folder)
        run_trial(channel, function, trial)


# Children that multiprocessing spawns import this file too.
if __name__ == "__main__":
    if sys.version_info < (3, 8):
        sys.exit("sweeplab needs Python 3.8 or later")
    main()
