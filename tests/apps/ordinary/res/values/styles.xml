<resources><attr name="gap" format="dimension" /><style name="Own"><item name="gap">4dp</item></style></resources>
