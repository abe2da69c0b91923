"""The two trainer classes and their support code. The learning rules are not here.

    Model                  (base.py)    serialization and `repr`
    BasePerceptron         (base.py)    adds the parameters and the epoch loop
    BinaryClassifier       (binary.py)  adds prediction for two classes
    LastIteratePerceptron  (binary.py)  adds the weights and the bias

`SignPerceptron` and `ThresholdPerceptron` add the call to `sign.rule` or
`threshold.rule`.
"""
