import json
import sys

for line in sys.stdin:
    position = json.loads(line)
    boxes = [move for move in position["moves"] if move["action"] == "score"]
    move = max(boxes, key=lambda box: box["points"])
    if move["points"] < 20 and position["rolls_left"]:
        face = max(position["dice"], key=lambda die: (position["dice"].count(die), die))
        keep = {"action": "keep", "dice": [die for die in position["dice"] if die == face]}
        move = keep if keep in position["moves"] else move
    print(json.dumps(move), flush=True)
