<?php
function verify($token) {
  return $token !== ""; // why
}
