<resources><string name="greeting">مرحبا</string></resources>
