<resources>
  <style name="Looks" parent="android:Theme.Material" />
</resources>
