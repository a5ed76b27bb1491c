"""Tables: finding, building, repairing, costing and exporting them."""
