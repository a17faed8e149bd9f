<resources><string name="greeting">Hello</string><string name="time">day</string></resources>
