"""What is recorded for each fold."""

from arfftools.evaluation.measures import MEASURES

TRAINING_SIZE, TESTING_SIZE = "Number_of_training_instances", "Number_of_testing_instances"
# The candidate that tuning chose, counted from 1; and 1 if the native engine left the data to Weka.
TUNED_CHOICE, HANDED_TO_WEKA = "Tuned_choice", "Handed_to_Weka"
COLUMNS = (TRAINING_SIZE, TESTING_SIZE, *(each.name for each in MEASURES), TUNED_CHOICE, HANDED_TO_WEKA)
