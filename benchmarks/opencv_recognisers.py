"""Run by a Python with OpenCV 4: prints each recogniser's seconds and accuracy on an .npz of faces."""

import json
import sys
import time

import cv2
import numpy as np

faces = np.load(sys.argv[1])
train, labels, test, truth = (faces[name] for name in ("train", "labels", "test", "truth"))
makers = {
    "eigen": lambda: cv2.face.EigenFaceRecognizer_create(int(sys.argv[2])),
    "LBPH": cv2.face.LBPHFaceRecognizer_create,
}
results = {}
for name, make in makers.items():
    times = []
    for _ in range(2):
        start = time.perf_counter()
        recogniser = make()
        recogniser.train(list(train), labels)
        answers = [recogniser.predict(face)[0] for face in test]
        times.append(time.perf_counter() - start)
    results[name] = min(times), float(np.mean(answers == truth))
print(json.dumps(results))
