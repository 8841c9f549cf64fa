"""The arrays that hold a battle's state, and the queries over them."""
