<resources><string name="time">night</string></resources>
