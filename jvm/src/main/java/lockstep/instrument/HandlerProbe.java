package lockstep.instrument;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jf.dexlib2.AccessFlags;
import org.jf.dexlib2.iface.ClassDef;
import org.jf.dexlib2.iface.Method;

/** Logs each run of a method that handles something the user did, with what it was given. */
final class HandlerProbe implements Probe {
  /** DDroid's list, which goes by name alone. */
  private static final Set<String> NAMES =
      Set.of(
          "onClick",
          "onLongClick",
          "onItemClick",
          "onItemLongClick",
          "onListItemClick",
          "onMenuItemClick",
          "onOptionsItemSelected",
          "onNavigationItemSelected",
          "onActionItemClicked",
          "onDrawerOpened",
          "onPreferenceClick",
          "onPreferenceChange",
          "onSharedPreferenceChanged",
          "afterTextChanged",
          "onEditorAction",
          "onSupportNavigateUp",
          "onBackPressed");

  /** Further listeners, and the methods of each that the user causes. */
  private static final Map<String, String> LISTENERS =
      Map.ofEntries(
          Map.entry("android.app.DatePickerDialog$OnDateSetListener", "onDateSet"),
          Map.entry("android.app.TimePickerDialog$OnTimeSetListener", "onTimeSet"),
          Map.entry("android.content.DialogInterface$OnCancelListener", "onCancel"),
          Map.entry("android.view.View$OnKeyListener", "onKey"),
          Map.entry("android.widget.AdapterView$OnItemSelectedListener", "onItemSelected"),
          Map.entry("android.widget.CompoundButton$OnCheckedChangeListener", "onCheckedChanged"),
          Map.entry("android.widget.ExpandableListView$OnChildClickListener", "onChildClick"),
          Map.entry("android.widget.ExpandableListView$OnGroupClickListener", "onGroupClick"),
          Map.entry("android.widget.NumberPicker$OnValueChangeListener", "onValueChange"),
          Map.entry("android.widget.RadioGroup$OnCheckedChangeListener", "onCheckedChanged"),
          Map.entry("android.widget.RatingBar$OnRatingBarChangeListener", "onRatingChanged"),
          Map.entry("android.widget.SearchView$OnQueryTextListener", "onQueryTextSubmit"),
          Map.entry("android.widget.SeekBar$OnSeekBarChangeListener", "onStopTrackingTouch"),
          Map.entry("android.window.OnBackInvokedCallback", "onBackInvoked"));

  private final Classes classes;

  HandlerProbe(Classes classes) {
    this.classes = classes;
  }

  @Override
  public void plan(ClassDef owner, Method method, Edits edits) {
    if (!AccessFlags.STATIC.isSet(method.getAccessFlags()) && isHandler(owner, method)) {
      edits.passArguments();
      String type = Classes.name(owner.getType()).replace('.', '/');
      edits.atEntry("event", type + "/" + method.getName());
    }
  }

  private boolean isHandler(ClassDef owner, Method method) {
    String name = method.getName();
    if (NAMES.contains(name)) {
      return true;
    }
    if (LISTENERS.containsValue(name)) {
      return classes.ancestors(owner).stream().map(LISTENERS::get).anyMatch(name::equals);
    }
    return (name.equals("onCreate") || fitsLayoutOnClick(method))
        && classes.ancestors(owner).stream().anyMatch(HandlerProbe::isFrameworkActivity);
  }

  private static boolean isFrameworkActivity(String name) {
    return name.startsWith("android.") && name.endsWith("Activity");
  }

  /** The shape that {@code android:onClick} in a layout asks for. */
  private static boolean fitsLayoutOnClick(Method method) {
    return AccessFlags.PUBLIC.isSet(method.getAccessFlags())
        && method.getReturnType().equals("V")
        && !method.getName().contains("$")
        && !method.getName().equals("setContentView")
        && List.of("Landroid/view/View;")
            .equals(method.getParameterTypes().stream().map(CharSequence::toString).toList());
  }
}
