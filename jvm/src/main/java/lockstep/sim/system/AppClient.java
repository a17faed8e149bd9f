package lockstep.sim.system;

import android.app.IApplicationThread;
import android.content.pm.ProviderInfo;
import android.content.res.CompatibilityInfo;
import android.content.res.Configuration;
import android.os.Binder;
import android.os.Build;
import android.os.Bundle;
import android.util.MergedConfiguration;
import java.util.ArrayList;
import java.util.List;
import lockstep.sim.link.Arguments;
import lockstep.sim.link.Reflect;

/**
 * The system server's calls into the app's ActivityThread. Before level 28 each is a method; since
 * then most are items of a transaction. Arguments go by name, as each level has its own list.
 */
final class AppClient {
  private static final int SDK = Build.VERSION.SDK_INT;
  private static final int PROCESS_STATE_TOP = 2;

  private final SystemServer system;
  private final IApplicationThread thread;

  AppClient(SystemServer system, IApplicationThread thread) {
    this.system = system;
    this.thread = thread;
  }

  /** Calls a method of IApplicationThread, adding the arguments that many of them share. */
  void call(String method, Arguments arguments) {
    arguments.and("compatInfo", CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO);
    Reflect.callNamed(thread, method, arguments.and("processState", PROCESS_STATE_TOP));
  }

  void bindApplication() {
    List<ProviderInfo> providers = new ArrayList<>(system.packages().providers());
    Arguments arguments =
        Arguments.of("processName", system.app().name())
            .and("appInfo", Packages.copy(system.app().application))
            .and("providers", providers)
            .and("config", system.display().configuration())
            .and("coreSettings", new Bundle())
            .and("buildSerial", "unknown")
            .and("disabledCompatChanges", system.disabledCompatChanges())
            .and("enabledCompatChanges", new long[0])
            .and("loggableCompatChanges", new long[0]);
    if (SDK >= 30) {
      arguments.and(
          "providerList",
          Reflect.call(type("android.content.pm.ProviderInfoList"), "fromList", providers));
    }
    call("bindApplication", arguments);
  }

  void configureProcess() {
    Arguments arguments = Arguments.of("config", system.display().configuration());
    if (SDK < 28) {
      call("scheduleConfigurationChanged", arguments);
    } else {
      transact(arguments, null, "ConfigurationChangeItem");
    }
  }

  void launch(ActivityRecord record, boolean resume) {
    Arguments arguments =
        withMail(record)
            .and("intent", Parcels.copy(record.intent))
            .and("info", Packages.copy(record.info))
            .and("state", Parcels.copy(record.savedState))
            .and("curConfig", system.display().configuration())
            .and("referrer", record.info.packageName)
            .and("assistToken", new Binder())
            .and("shareableActivityToken", new Binder())
            .and("notResumed", !resume);
    if (SDK < 28) {
      call("scheduleLaunchActivity", arguments);
    } else {
      transact(
          arguments, resume ? "ResumeActivityItem" : "PauseActivityItem", "LaunchActivityItem");
      setTop(record, resume);
    }
  }

  void relaunch(ActivityRecord record, int changes, boolean resume) {
    Arguments arguments = withMail(record).and("configChanges", changes).and("notResumed", !resume);
    Configuration global = system.display().configuration();
    if (SDK < 28) {
      call("scheduleRelaunchActivity", arguments.and("config", global));
    } else {
      arguments.and("config", new MergedConfiguration(global, system.display().override()));
      transact(
          arguments, resume ? "ResumeActivityItem" : "PauseActivityItem", "ActivityRelaunchItem");
    }
    system.windows().setVisible(record, true);
  }

  void configure(ActivityRecord record) {
    Arguments arguments = about(record).and("reportToActivity", true);
    if (SDK < 28) {
      call("scheduleActivityConfigurationChanged", arguments);
    } else {
      transact(
          arguments.and("config", system.display().override()),
          null,
          "ActivityConfigurationChangeItem");
    }
  }

  void resume(ActivityRecord record) {
    List<String> mail = new ArrayList<>();
    if (!record.results.isEmpty()) {
      mail.add(SDK < 28 ? "scheduleSendResult" : "ActivityResultItem");
    }
    if (!record.newIntents.isEmpty()) {
      mail.add(SDK < 28 ? "scheduleNewIntent" : "NewIntentItem");
    }
    Arguments arguments = withMail(record).and("resume", true);
    if (SDK < 28) {
      mail.forEach(method -> call(method, arguments));
      call("scheduleResumeActivity", arguments);
    } else {
      transact(arguments, "ResumeActivityItem", mail.toArray(String[]::new));
      setTop(record, true);
    }
  }

  /** Restarts a stopped activity that shows behind another. */
  void showPaused(ActivityRecord record) {
    Arguments arguments = about(record).and("showWindow", true);
    if (SDK < 28) {
      call("scheduleWindowVisibility", arguments);
    } else if (SDK < 30) {
      transact(arguments, null, "WindowVisibilityItem");
    } else {
      transact(arguments, "StartActivityItem");
    }
  }

  void pause(ActivityRecord record, boolean userLeaving) {
    setTop(record, false);
    move(about(record).and("userLeaving", userLeaving), "Pause");
  }

  void stop(ActivityRecord record) {
    move(about(record), "Stop");
  }

  void destroy(ActivityRecord record) {
    move(about(record), "Destroy");
  }

  private void move(Arguments arguments, String verb) {
    if (SDK < 28) {
      call("schedule" + verb + "Activity", arguments);
    } else {
      transact(arguments, verb + "ActivityItem");
    }
  }

  private void setTop(ActivityRecord record, boolean onTop) {
    if (SDK >= 29 && record.toldOnTop != onTop) {
      record.toldOnTop = onTop;
      transact(about(record).and("onTop", onTop), null, "TopResumedActivityChangeItem");
    }
  }

  private Arguments about(ActivityRecord record) {
    Arguments arguments =
        Arguments.of("token", record.token)
            .and("activityToken", record.token)
            .and("finished", record.finishing)
            .and("finishing", record.finishing)
            .and("procState", PROCESS_STATE_TOP)
            .and("compatInfo", CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO)
            .and("overrideConfig", system.display().override());
    if (SDK >= 35) {
      arguments.and(
          "activityWindowInfo", Reflect.create(type("android.window.ActivityWindowInfo")));
    }
    return arguments;
  }

  /** Hands over the results and intents that wait for an activity. */
  private Arguments withMail(ActivityRecord record) {
    List<?> results = record.results.isEmpty() ? null : new ArrayList<>(record.results);
    List<?> intents = record.newIntents.isEmpty() ? null : new ArrayList<>(record.newIntents);
    record.results.clear();
    record.newIntents.clear();
    return about(record)
        .and("pendingResults", results)
        .and("results", results)
        .and("resultInfoList", results)
        .and("pendingNewIntents", intents)
        .and("intents", intents);
  }

  private void transact(Arguments arguments, String finalState, String... callbacks) {
    Object transaction = item("ClientTransaction", arguments.and("client", thread));
    for (String callback : callbacks) {
      Reflect.call(
          transaction, SDK >= 35 ? "addTransactionItem" : "addCallback", item(callback, arguments));
    }
    if (finalState != null) {
      String add = SDK >= 35 ? "addTransactionItem" : "setLifecycleStateRequest";
      Reflect.call(transaction, add, item(finalState, arguments));
    }
    Reflect.call(thread, "scheduleTransaction", transaction);
  }

  private static Object item(String name, Arguments arguments) {
    return Reflect.createNamed(type("android.app.servertransaction." + name), arguments);
  }

  static Class<?> type(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException e) {
      throw new LinkageError(name, e);
    }
  }
}
