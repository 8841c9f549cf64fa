"""Vector sprites for units, pickups and icons, defined in JSON as signed distance fields."""
