<script>
function save(form) {
  return post("/save", form);
}
</script>
